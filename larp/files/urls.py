from chronicles.web.pages import Urls

site_pages: Urls = []
chronicle_pages: Urls = []
site_api: Urls = []
chronicle_api: Urls = []
